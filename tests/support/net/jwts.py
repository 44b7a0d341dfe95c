"""Signed tokens, as a studio's own login would issue them."""
