"""Renders a plan as the HTML review page. All of the plan's text is escaped, and none of it loads anything."""
