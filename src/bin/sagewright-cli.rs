fn main() -> std::process::ExitCode {
    sagewright::cli::run()
}
