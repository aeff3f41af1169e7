// Prevents a console window from opening on Windows.
#![cfg_attr(windows, windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    sagewright::app::run()
}
