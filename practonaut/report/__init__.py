"""What a bench leaves behind: its folder and report, and all that is made from them."""
