//! Finds what is wrong with a story before its players do.
