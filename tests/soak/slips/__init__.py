"""The sweep of slips: what a tired hand does to an inventory, and what the plan then has to say."""
