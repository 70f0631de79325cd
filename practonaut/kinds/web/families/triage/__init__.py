"""`challenge/triage`: apply a policy from the wiki, with amendments, to new tickets."""
