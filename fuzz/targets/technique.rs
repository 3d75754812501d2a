//! Any text is refused, or is a technique that can be composed into a shader.

#![no_main]

use std::sync::Arc;

use shadowlab::technique::{Configured, GlslVersion, Technique, link};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(technique) = Technique::parse("fuzz", text) {
        let configured = Configured::new(Arc::new(technique));
        assert!(configured.reach() >= 0.0);
        assert!(link("visibility.frag", GlslVersion::V330, &[], &[configured]).text.contains("void main()"));
    }
});
