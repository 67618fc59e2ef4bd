"""What can be asked of a whole Plan. Nothing here changes one."""
