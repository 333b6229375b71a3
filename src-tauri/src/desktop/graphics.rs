//! WebKitGTK's DMABUF renderer and NVIDIA's driver leave the window blank, or crash it on Wayland.

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NO_EXPLICIT_SYNC: &str = "__NV_DISABLE_EXPLICIT_SYNC";

/// The variables to set to 1. What the user has set stays, unless they ask for safe graphics.
pub(crate) fn workarounds(
    safe_graphics: bool,
    has_nvidia: bool,
    is_set: impl Fn(&str) -> bool,
) -> Vec<&'static str> {
    if safe_graphics {
        return vec![NO_DMABUF, "WEBKIT_DISABLE_COMPOSITING_MODE"];
    }
    let variable = if is_set("WAYLAND_DISPLAY") { NO_EXPLICIT_SYNC } else { NO_DMABUF };
    Vec::from_iter((has_nvidia && !is_set(variable)).then_some(variable))
}
