"""Renders a plan as the HTML review page. All of the plan's text is escaped, and none links or loads anything."""
