//! Lays out characters as pages, which PDF, PNG and the preview all render.
//!
//! A layout builds rows from shared elements, a flow paginates the rows, and `pdf` and `raster` draw the pages.

pub mod bidi;
mod boxes;
mod card_grid;
mod creator_tag;
mod fallback;
mod flow;
mod font_licence;
mod geometry;
mod job;
mod layout_definition;
mod layouts;
mod page;
mod palette;
mod paragraph;
pub mod pdf;
pub mod png;
mod portrait;
pub mod raster;
mod row;
mod shaper;
mod styles;
mod table;
mod text_blocks;
mod typesetting;

pub use creator_tag::has_creator_tag;
pub use geometry::{Point, Size};
pub use job::{PrintJob, PrintOptions};
pub use layout_definition::{Audience, Layout, LayoutContent, LayoutDefinition, LayoutKind, Pagination};
pub use layouts::summaries;
pub use page::Page;
