"""One module for each kind of store. Each gives its raw records in batches."""
