//! Intercepts window close requests, so that the session can prompt before unsaved work is lost.

use egui::{UserAttentionType, ViewportCommand};

use crate::app::App;
use crate::session::Request;

impl App {
    /// Runs before every frame, and instead of a frame while the window is minimised or occluded.
    pub(in crate::app) fn handle_close_request(&mut self) {
        if std::mem::take(&mut self.is_close_requested) {
            // No frame handled the request, so the window is not visible.
            self.send_request(Request::Close);
            if !self.session.is_closed() {
                self.context.send_viewport_cmd(ViewportCommand::Minimized(false));
                self.context.send_viewport_cmd(ViewportCommand::Focus);
                self.context.send_viewport_cmd(ViewportCommand::RequestUserAttention(UserAttentionType::Critical));
            }
        }
        if !self.session.is_closed() && self.context.input(|input| input.viewport().close_requested()) {
            self.is_close_requested = true;
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.context.request_repaint();
        }
    }
}
