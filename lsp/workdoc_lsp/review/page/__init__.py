"""A plan as a page to review. Every word of the plan is escaped, and nothing in it is a link or loads anything."""
