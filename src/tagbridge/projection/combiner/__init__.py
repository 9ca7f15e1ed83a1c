"""A small network, learned from other languages' gold tags, that corrects a projected CRF.

It reads what projection found out about each word, ending, beginning and shape, and gives a change
to that feature's weights. So the saved tagger is still a CRF, and nothing is lost in distilling.
"""
