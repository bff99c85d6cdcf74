"""`--local`: build a checkout's packages, and make a page install those."""
