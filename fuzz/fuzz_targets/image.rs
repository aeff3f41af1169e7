//! A portrait embedded in a roster, through the JPEG and PNG metadata scanners.

#![no_main]

use base64::prelude::{BASE64_STANDARD, Engine};
use sagewright::base::EncodedImage;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let image: EncodedImage = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)).parse().unwrap();
    image.probe_passthrough_jpeg();
    if let Ok(stripped) = image.strip_metadata() {
        assert_eq!(stripped.strip_metadata().unwrap(), stripped, "stripping metadata must be idempotent");
    }
});
