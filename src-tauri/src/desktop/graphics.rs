//! WebKitGTK's DMABUF renderer leaves the window blank with NVIDIA's driver, or crashes it on Wayland.
//! With no GPU at all it draws through a software one, at three times the cost.

use std::path::Path;

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NO_EXPLICIT_SYNC: &str = "__NV_DISABLE_EXPLICIT_SYNC";

#[derive(Clone, Copy)]
pub(crate) enum Gpu {
    Nvidia,
    Other,
    Missing,
}

/// Call it first of all, before any thread has started.
pub(crate) fn prepare(safe_graphics: bool) {
    let exists = |path| Path::new(path).exists();
    let gpu = if exists("/sys/module/nvidia") {
        Gpu::Nvidia
    } else if !cfg!(target_os = "linux") || exists("/dev/dri") || exists("/dev/dxg") {
        Gpu::Other
    } else {
        Gpu::Missing
    };
    for variable in workarounds(safe_graphics, gpu, |name| std::env::var_os(name).is_some()) {
        #[expect(unsafe_code, reason = "there is only one thread, and WebKit has no other switch")]
        unsafe {
            std::env::set_var(variable, "1");
        }
    }
}

/// The variables to set to 1. What the user has set stays, unless they ask for safe graphics.
pub(crate) fn workarounds(
    safe_graphics: bool,
    gpu: Gpu,
    is_set: impl Fn(&str) -> bool,
) -> Vec<&'static str> {
    let variable = match gpu {
        _ if safe_graphics => return vec![NO_DMABUF, "WEBKIT_DISABLE_COMPOSITING_MODE"],
        Gpu::Nvidia if is_set("WAYLAND_DISPLAY") => Some(NO_EXPLICIT_SYNC),
        Gpu::Nvidia | Gpu::Missing => Some(NO_DMABUF),
        Gpu::Other => None,
    };
    Vec::from_iter(variable.filter(|variable| !is_set(variable)))
}
