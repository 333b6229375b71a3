//! What differs from one machine to the next.

#[expect(dead_code, reason = "`prepare` would change the tests' own environment")]
#[path = "../src/desktop/graphics.rs"]
mod graphics;

use errand_testkit::{Home, Reply, ScriptedModel};
use graphics::Gpu;

#[test]
fn nvidias_driver_gets_its_workaround_unless_the_user_has_decided() {
    const DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    let with =
        |safe, gpu, set: &[&str]| graphics::workarounds(safe, gpu, |name| set.contains(&name));
    assert_eq!([with(false, Gpu::Nvidia, &[]), with(false, Gpu::Missing, &[])], [[DMABUF]; 2]);
    assert_eq!(with(false, Gpu::Nvidia, &["WAYLAND_DISPLAY"]), ["__NV_DISABLE_EXPLICIT_SYNC"]);
    assert!(
        with(false, Gpu::Nvidia, &[DMABUF]).is_empty() && with(false, Gpu::Other, &[]).is_empty()
    );
    assert!(with(true, Gpu::Other, &[DMABUF]).contains(&DMABUF));
}

#[test]
fn completions_and_man_pages_need_no_home() {
    let home = Home::default();
    for shell in ["bash", "zsh", "fish"] {
        assert!(home.run(&["completions", shell]).success().contains("history"));
    }
    home.run(&["man-pages", "man"]).success();
    assert!(home.read(home.user_path("man/errand-ask.1")).contains("standard input"));
    assert!(!home.path("").exists());
}

#[test]
fn a_loopback_endpoint_goes_past_the_companys_proxy() {
    let (proxy, model) = (ScriptedModel::start([]), ScriptedModel::start([Reply::text("Hi.")]));
    let home = ["HTTP_PROXY", "http_proxy", "ALL_PROXY"]
        .iter()
        .fold(Home::with_model(&model), |home, name| home.with(name, proxy.url()));
    assert_eq!(home.run(&["ask", "Hi"]).success(), "Hi.\n");
    assert!(proxy.requests().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_companys_certificate_is_trusted_once_the_system_trusts_it() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let home = Home::default();
    home.write(home.user_path("page.txt"), "Behind the gate");
    let openssl = |args: &str| {
        let mut command = Command::new("openssl");
        command
            .args(args.split(' '))
            .current_dir(home.user_path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn().unwrap()
    };
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out trusted.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(openssl(request).wait().unwrap().success());
    let mut server = openssl("s_server -accept 127.0.0.1:0 -cert trusted.pem -key key.pem -WWW");
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let address =
        lines.find_map(|line| Some(line.unwrap().strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let page = serde_json::json!({ "url": format!("https://{address}/page.txt") });

    let refused = home.call("fetch_url", page.clone());
    let store = home.user_path("trusted.pem");
    let home = home.with("SSL_CERT_FILE", store.display());
    let trusted = home.call("fetch_url", page);
    server.kill().and_then(|()| server.wait()).unwrap();
    refused.fails_with("certificate");
    assert!(trusted.success().contains("Behind the gate"));
}
