//! Brief, purely visual animations. The model changes at once, so an animation never delays input.

use std::fmt::Debug;
use std::hash::Hash;

use egui::style::ScrollAnimation;
use egui::{Context, Id, Style};

/// Switches every animation on or off, including egui's own.
pub fn set_motion_enabled(context: &Context, is_enabled: bool) {
    let default_style = Style::default();
    context.all_styles_mut(|style| {
        style.animation_time = if is_enabled { default_style.animation_time } else { 0.0 };
        style.scroll_animation = if is_enabled { default_style.scroll_animation } else { ScrollAnimation::none() };
    });
}

/// A timeline, identified by a key. One that has never started counts as finished, so restored state is static.
#[derive(Clone, Copy)]
pub struct Animation {
    id: Id,
    /// The seconds between [`Self::start`] and the start of this part of the timeline.
    delay: f32,
}

impl Animation {
    pub fn new(key: impl Hash + Debug) -> Self {
        Self { id: Id::unique(("animation", key)), delay: 0.0 }
    }

    /// Returns the same timeline, offset by a further `seconds`.
    #[must_use]
    pub fn with_delay(self, seconds: f32) -> Self {
        Self { delay: self.delay + seconds, ..self }
    }

    /// Starts or restarts the timeline, unless motion is switched off.
    pub fn start(self, context: &Context) {
        if context.global_style().animation_time > 0.0 {
            let start_time = context.time() + f64::from(self.delay);
            context.data_mut(|data| data.insert_temp(self.id, start_time));
            context.request_repaint();
        }
    }

    /// Returns the elapsed fraction of `duration` seconds, from 0 to 1. Requests a repaint while it is below 1.
    pub fn get_progress(self, context: &Context, duration: f32) -> f32 {
        let Some(start_time) = context.data(|data| data.get_temp::<f64>(self.id)) else { return 1.0 };
        let progress = (((context.time() - start_time) as f32 - self.delay) / duration).clamp(0.0, 1.0);
        if progress < 1.0 {
            context.request_repaint();
        }
        progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Starts a two-second animation at time 10, and returns its progress at `time`.
    fn measure_progress(is_motion_enabled: bool, time: f64) -> f32 {
        let (context, animation) = (Context::default(), Animation::new("test"));
        set_motion_enabled(&context, is_motion_enabled);
        context.input_mut(|input| input.time = 10.0);
        animation.start(&context);
        context.input_mut(|input| input.time = time);
        animation.get_progress(&context, 2.0)
    }

    #[test]
    fn progress_is_the_elapsed_fraction() {
        assert!((measure_progress(true, 10.5) - 0.25).abs() < 1e-6);
    }

    #[test]
    fn animation_finishes_at_once_when_motion_is_off() {
        assert!(measure_progress(false, 10.0) >= 1.0);
    }
}
