//! `libfmod`, which provides FMOD's types, always links against FMOD. The host has already loaded its own copy, and a
//! second copy crashes, so this script satisfies the linker with placeholder archives that define no FMOD symbol.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let is_windows = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "windows");
    for library in ["fmod", "fmodstudio"] {
        let name = format!("{library}{}", if is_windows { "_vc" } else { "" });
        let source = output_directory.join(format!("{name}.c"));
        fs::write(&source, format!("int placeholder_for_{name} = 1;\n"))?;
        // Some linkers reject an empty archive, so that is only the fallback for `cargo check` on a target with no
        // C compiler, which links nothing.
        if cc::Build::new()
            .file(source)
            .cargo_metadata(false)
            .cargo_warnings(false)
            .try_compile(&name)
            .is_err()
        {
            fs::write(output_directory.join(format!("lib{name}.a")), "!<arch>\n")?;
        }
    }
    println!("cargo::rustc-link-search=native={}", output_directory.display());
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
