//! Embeds the icon, version information and manifest in the Windows executables. Does nothing on other platforms.

use std::{env, io};

const ICON: &str = "icons/sagewright.ico";
const MANIFEST: &str = "dist/windows/manifest.xml";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={ICON}");
    println!("cargo::rerun-if-changed={MANIFEST}");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    for (program, description) in [("sagewright", "Sagewright"), ("sagewright-cli", "Sagewright’s command line")] {
        winresource::WindowsResource::new()
            .set_icon(ICON)
            .set_manifest_file(MANIFEST)
            .set("ProductName", "Sagewright")
            .set("FileDescription", description)
            .set("OriginalFilename", &format!("{program}.exe"))
            .set("LegalCopyright", "The Sagewright authors. MIT or Apache-2.0.")
            .compile_for(program)?;
    }
    Ok(())
}
