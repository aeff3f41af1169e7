//! The bundled fonts, shared by the GUI and the print engine.

pub static REGULAR: &[u8] = include_bytes!("../../fonts/Inter-Regular.otf");
pub static SEMI_BOLD: &[u8] = include_bytes!("../../fonts/Inter-SemiBold.otf");
pub static ITALIC: &[u8] = include_bytes!("../../fonts/Inter-Italic.otf");
pub static HEADING: &[u8] = include_bytes!("../../fonts/Vollkorn-SemiBold.ttf");
