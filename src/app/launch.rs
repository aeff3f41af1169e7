//! Opens the window, or reports why it cannot be opened.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::App;
use super::desktop::Desktop;
use super::widgets::MIN_LAYOUT_WIDTH;
use crate::dice::SeededRng;
use crate::storage::Store;

/// Build, follow and print characters.
#[derive(Parser)]
#[command(name = "sagewright", version)]
struct Arguments {
    /// A roster to open, or a spreadsheet, wiki page or rules file to import
    file: Option<PathBuf>,
}

const NO_DISPLAY_MESSAGE: &str = cfg_select! {
    any(windows, target_os = "macos") => { "No window can be opened here. Start Sagewright from the desktop, or use sagewright-cli." }
    _ => { "There is no display to open a window on. Start Sagewright from a desktop (X11 or Wayland), or use sagewright-cli." }
};

const NO_GRAPHICS_MESSAGE: &str = cfg_select! {
    windows => {
        "Direct3D 12, Vulkan and OpenGL all failed. Update the graphics driver, through Windows Update or from the computer’s maker. In a virtual machine, turn on 3D acceleration."
    }
    target_os = "macos" => { "Metal failed to start. Update macOS. In a virtual machine, turn on graphics acceleration." }
    _ => { "No working graphics driver was found. Install Mesa’s OpenGL driver (on Debian and Ubuntu, libgl1, libegl1 and libgl1-mesa-dri)." }
};

fn format_launch_error(error: &eframe::Error) -> String {
    let advice = match error {
        eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_) => NO_DISPLAY_MESSAGE,
        _ => NO_GRAPHICS_MESSAGE,
    };
    // The libraries prefix the message with their own source paths.
    let detail = error.to_string();
    format!("Sagewright cannot start. {advice}\n({})", detail.rsplit(": ").next().unwrap_or_default())
}

/// Disables winit's default menu on macOS, which would intercept Cmd+Q and exit without confirmation.
#[cfg(target_os = "macos")]
fn disable_default_menu(event_loop: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(event_loop, false);
}

#[cfg(not(target_os = "macos"))]
fn disable_default_menu(_: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {}

/// The app's start-up arguments, held until a window is created successfully.
struct Launcher {
    store: Store,
    file: Option<PathBuf>,
    has_started: Cell<bool>,
}

impl Launcher {
    fn build_options(&self) -> eframe::NativeOptions {
        let mut viewport = egui::ViewportBuilder::default()
            .with_app_id("sagewright")
            .with_inner_size(self.store.load_settings().window_size.unwrap_or([1280.0, 800.0]))
            .with_min_inner_size([MIN_LAYOUT_WIDTH, 480.0])
            .with_drag_and_drop(true);
        if let Ok(icon) = eframe::icon_data::from_png_bytes(include_bytes!("../../icons/png/128x128.png")) {
            viewport = viewport.with_icon(icon);
        }
        eframe::NativeOptions {
            viewport,
            event_loop_builder: Some(Box::new(disable_default_menu)),
            ..Default::default()
        }
    }

    fn run_with(&self, options: eframe::NativeOptions) -> eframe::Result {
        let create_app: eframe::AppCreator<'_> = Box::new(|creation_context| {
            self.has_started.set(true);
            Desktop::register(creation_context);
            let rng = SeededRng::from_seed(rand::random());
            Ok(Box::new(App::new(&creation_context.egui_ctx, self.store.clone(), rng, self.file.clone())))
        });
        eframe::run_native("Sagewright", options, create_app)
    }

    #[cfg(not(any(windows, target_os = "macos")))]
    fn run(&self) -> eframe::Result {
        self.run_with(self.build_options())
    }

    /// Tries each adapter in turn, because a driver may list one that then fails. If all fail, returns the first error.
    #[cfg(any(windows, target_os = "macos"))]
    fn run(&self) -> eframe::Result {
        use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

        use eframe::Error::{AppCreation, Wgpu};
        use eframe::egui_wgpu::WgpuError;

        let mut first_error = None;
        for rank in 0..adapters::MAX_ATTEMPTS {
            let options =
                eframe::NativeOptions { wgpu_options: adapters::build_configuration(rank), ..self.build_options() };
            // wgpu reports some of a driver's failures by panicking.
            let error = match catch_unwind(AssertUnwindSafe(|| self.run_with(options))) {
                Ok(Err(error @ Wgpu(_))) if !self.has_started.get() => error,
                Ok(result) => return result,
                Err(panic) if self.has_started.get() => resume_unwind(panic),
                Err(_) => AppCreation("the graphics driver failed".into()),
            };
            let is_exhausted = matches!(error, Wgpu(WgpuError::CustomNativeAdapterSelectionError(_)));
            first_error.get_or_insert(error);
            if is_exhausted {
                break;
            }
        }
        first_error.map_or(Ok(()), Err)
    }
}

/// An adapter is one graphics card through one back end: Direct3D 12, Vulkan, Metal or OpenGL.
#[cfg(any(windows, target_os = "macos"))]
mod adapters {
    use std::sync::Arc;

    use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
    use eframe::wgpu::{Adapter, DeviceType, Surface};

    pub const MAX_ATTEMPTS: usize = 12;

    /// Returns the sort key for wgpu's default order: hardware GPUs first, software rendering last.
    fn get_priority(adapter: &Adapter) -> u8 {
        match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::Other => 2,
            DeviceType::VirtualGpu => 3,
            DeviceType::Cpu => 4,
        }
    }

    /// Returns a configuration that selects the adapter at zero-based `rank` among those that support the window's
    /// surface.
    pub fn build_configuration(rank: usize) -> WgpuConfiguration {
        let select_adapter = move |adapters: &[Adapter], surface: Option<&Surface<'_>>| {
            let is_compatible =
                |adapter: &&Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
            let mut compatible: Vec<&Adapter> = adapters.iter().filter(is_compatible).collect();
            compatible.sort_by_key(|adapter| get_priority(adapter));
            compatible.into_iter().nth(rank).cloned().ok_or_else(|| "no graphics adapter was found".to_owned())
        };
        let setup = WgpuSetupCreateNew {
            native_adapter_selector: Some(Arc::new(select_adapter)),
            ..WgpuSetupCreateNew::without_display_handle()
        };
        WgpuConfiguration { wgpu_setup: setup.into(), ..WgpuConfiguration::default() }
    }
}

/// Opens the window, and returns when it closes.
pub fn run() -> ExitCode {
    let Arguments { file } = Arguments::parse();
    // Parse the built-in rules in the background while the OS creates the window.
    std::thread::spawn(crate::rules::Rules::built_in);
    let store = Store::for_current_user();
    store.install_logger();
    store.remove_expired_prints();
    let launcher = Launcher { store, file, has_started: Cell::new(false) };
    let Err(error) = launcher.run() else { return ExitCode::SUCCESS };
    log::error!("The window could not be opened.");
    let message = format_launch_error(&error);
    eprintln!("{message}");
    // These platforms start the app without a terminal, so stderr is not visible.
    if cfg!(any(windows, target_os = "macos")) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Sagewright").set_description(message).show();
    }
    ExitCode::FAILURE
}
