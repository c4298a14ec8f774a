fn main() {
    // These are embedded in the binary, and `include_dir!` cannot tell Cargo so.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=examples/class");
    let target = |name| std::env::var(name).unwrap_or_default();
    let system = target("CARGO_CFG_TARGET_OS");
    if !["linux", "windows", "macos"].contains(&&*system)
        || !["x86_64", "aarch64"].contains(&&*target("CARGO_CFG_TARGET_ARCH"))
    {
        println!("cargo::error=judge runs only on Linux, Windows and macOS, on x86-64 and ARM64.");
    }
}
