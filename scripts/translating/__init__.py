"""What translations lack, and where they are unfaithful: for `translate.py` and the tests."""
