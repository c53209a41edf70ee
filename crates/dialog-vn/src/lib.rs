//! A visual-novel player for dialog stories.
