"""What is particular to diagrams in Create. A take is the drawing after one demonstration."""
