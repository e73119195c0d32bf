"""The screens between the menu and the first deal: finding a table, and its lobby."""
