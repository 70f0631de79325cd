"""`challenge/rebrand`: change a sponsor's name across pages, with exceptions and drafts."""
