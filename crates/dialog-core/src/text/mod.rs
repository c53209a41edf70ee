//! Text on its way to a reader.

mod edges;
mod part;
mod render;
mod spacing;
mod styled;

pub use self::{
    edges::Edges,
    part::{Case, Mark, MarkKind},
    spacing::{Joint, Seam, Spacing},
    styled::{Attribute, Color, ColorError, Pause, Ruby, Run, Style, StyledText},
};
pub(crate) use self::{
    part::{Part, Setting},
    render::Rendering,
};
