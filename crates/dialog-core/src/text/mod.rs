//! Text on its way to a reader.

mod edges;
mod part;
mod render;
mod styled;

pub use self::{
    edges::Edges,
    part::{Case, Mark, MarkKind},
    styled::{Color, ColorError, Pause, Ruby, Run, Style, StyledText},
};
pub(crate) use self::{part::Part, render::Rendering};
