"""The pages of one game. The link in the address authorises them."""
