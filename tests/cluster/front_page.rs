//! What a gateway serves to browsers, as any HTTP client sees it.

use std::{fs, path::Path};

use prost::Message;
use reqwest::{
    Certificate, Client, ClientBuilder, RequestBuilder, header::HeaderMap, redirect::Policy,
};
use tempfile::TempDir;
use waystone_browser::grpc_web::{self, Failure};
use waystone_proto::{PROTOCOL, v1::*};

use crate::support::*;

const LOADER: &str = "console.log(1 < 2);\n";

fn bundle() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        ("manifest.json", r#"{"loader": "loader.js", "assets": ["game.0a1b.wasm"]}"#),
        ("loader.js", LOADER),
        ("game.0a1b.wasm", "the whole game"),
        ("game.0a1b.wasm.br", "brotli"),
        ("game.0a1b.wasm.gz", "gzip"),
        ("unlisted.js", "private"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Answer {
    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}

fn ask_with(client: ClientBuilder, request: impl FnOnce(Client) -> RequestBuilder) -> Answer {
    block_on(async {
        let client = client.no_proxy().redirect(Policy::none()).build().unwrap();
        let response = request(client).send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Answer { status, headers, body: response.bytes().await.unwrap().into() }
    })
}

fn ask(request: impl FnOnce(Client) -> RequestBuilder) -> Answer {
    ask_with(Client::builder(), request)
}

fn post(client: Client, url: &str, method: &str, request: &impl Message) -> RequestBuilder {
    let call = client.post(format!("{url}waystone.v1.GatewayService/{method}"));
    call.header("content-type", grpc_web::CONTENT_TYPE).body(grpc_web::request(request))
}

fn decoded<T: Message + Default>(answer: &Answer) -> Result<T, Failure> {
    grpc_web::answer(|name| Some(answer.headers.get(name)?.to_str().ok()?.to_owned()), &answer.body)
}

fn registration(name: &str) -> RegisterRequest {
    RegisterRequest {
        protocol: PROTOCOL,
        name: name.into(),
        password: PASSWORD.into(),
        ..Default::default()
    }
}

#[test]
fn the_printed_link_gives_the_page_its_files_and_grpc_web() {
    let (_machine, bundle) = (share_the_machine(), bundle());
    let cluster = Cluster::start(Stack::Embedded, &["--web", bundle.path().to_str().unwrap()]);
    let url = &cluster.variables()["WAYSTONE_PLAY_URL"];
    assert!(url.starts_with("http://127.0.0.1:"));
    // A rollout may replace the folder under a gateway that still runs.
    drop(bundle);

    let _zoe = cluster.player("Zoë");
    let page = eventually("the page lists her as online and in the rankings", || {
        Some(ask(|client| client.get(url))).filter(|page| page.text().matches(">Zoë<").count() == 2)
    });
    for wanted in
        [">Name</label>", ">Password</label>", ">Log in<", ">Register<", "1 online", LOADER]
    {
        assert!(page.text().contains(wanted), "{wanted}");
    }
    let policy = page.header("content-security-policy");
    assert!(policy.starts_with("default-src 'none';") && policy.contains("form-action 'none'"));
    assert!(!policy.contains("'unsafe-") && policy.matches("'sha256-").count() == 2);
    assert_eq!(page.header("cache-control"), "no-store");

    let get = |path: &str, accepted: &str| {
        ask(|client| client.get(format!("{url}{path}")).header("accept-encoding", accepted))
    };
    for (accepted, encoding, body) in [
        ("gzip, br", "br", "brotli"),
        ("br;q=0, gzip;q=0.5", "gzip", "gzip"),
        ("zstd", "", "the whole game"),
    ] {
        let file = get("assets/game.0a1b.wasm", accepted);
        assert_eq!((file.header("content-encoding"), file.text()), (encoding, body));
        assert_eq!(
            (file.header("content-type"), file.header("x-decoded-length")),
            ("application/wasm", "14")
        );
        assert!(file.header("cache-control").contains("immutable"));
    }
    for path in
        ["assets/game.ffff.wasm", "assets/unlisted.js", "assets/..%2Fcluster.secret", "login"]
    {
        let missing = get(path, "");
        assert_eq!((missing.status, missing.header("cache-control")), (404, "no-store"), "{path}");
    }

    let register =
        || decoded::<RegisterResponse>(&ask(|it| post(it, url, "Register", &registration("Éa"))));
    let session = register().unwrap().session;
    let Err(Failure::Refused(refused)) = register() else { panic!("the name was free twice") };
    assert!(refused.kind == Refusal::NameTaken && !refused.message.contains('%'), "{refused:?}");
    let route =
        RouteRequest { protocol: PROTOCOL, session, world: "Ember".into(), ..Default::default() };
    let routed: RouteResponse = decoded(&ask(|client| post(client, url, "Route", &route))).unwrap();
    assert_eq!(routed.passage.unwrap().to.unwrap().browser_certificates.len(), 2);
}

#[test]
fn anyone_but_this_machine_gets_the_page_only_over_tls() {
    let (cluster, pki, bundle) = (ByHand::new(), Pki::for_name("localhost"), bundle());
    let [authority, chain, key] = pki.files();
    cluster.run(&["migrate"]).succeeded();
    let flags = ["--tls-cert", &chain, "--tls-key", &key, "--web", bundle.path().to_str().unwrap()];
    let (_gateway, address) = cluster.gateway(&flags);
    let plain = waystone_local::play_url(&address);

    let page = ask(|client| client.get(&plain).header("host", "play.example.org:7700"));
    assert_eq!((page.status, page.header("location")), (307, "https://play.example.org:7700/"));
    let call = |url, client| post(client, url, "Register", &registration("Alice"));
    assert_eq!(ask(|client| call(&plain, client).header("host", "play.example.org")).status, 403);

    let secure = plain.replace("http://127.0.0.1", "https://localhost");
    let trusting =
        || Client::builder().tls_certs_only(Certificate::from_pem(&fs::read(&authority).unwrap()));
    assert!(ask_with(trusting(), |client| client.get(&secure)).text().contains("No world is up"));
    assert!(
        decoded::<RegisterResponse>(&ask_with(trusting(), |client| call(&secure, client))).is_ok()
    );
}

#[test]
fn a_bundle_beside_the_binary_is_found_and_with_none_the_page_says_how_to_get_the_game() {
    let cluster = ByHand::new();
    cluster.run(&["migrate"]).succeeded();
    let home = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = home.path().join("waystone");
    fs::hard_link(env!("CARGO_BIN_EXE_waystone"), &binary).unwrap();
    let page = || {
        let port = free_port();
        let mut command = std::process::Command::new(&binary);
        command.env_clear().envs(&cluster.variables).args(["gateway", "--port", &port.to_string()]);
        let gateway = Process::start(command.stdout(std::process::Stdio::null()));
        gateway.wait_for_log("serving logins");
        ask(|client| client.get(format!("http://localhost:{port}/"))).text().to_owned()
    };
    let bare = page();
    assert!(
        bare.contains("waystone play --gateway")
            && !bare.contains("<form")
            && !bare.contains("<script")
    );
    let bundle = bundle();
    std::os::unix::fs::symlink(bundle.path(), home.path().join("web")).unwrap();
    assert!(page().contains(LOADER));
}

#[test]
fn a_folder_that_is_no_bundle_is_refused_by_name() {
    let (cluster, bundle) = (ByHand::new(), bundle());
    let refused = |folder: &Path, cause| {
        cluster
            .run(&["gateway", "--port", "0", "--web", folder.to_str().unwrap()])
            .failed(2, cause);
    };
    refused(&bundle.path().join("nothing"), "manifest.json: No such file");
    fs::remove_file(bundle.path().join("game.0a1b.wasm")).unwrap();
    refused(bundle.path(), "game.0a1b.wasm: No such file");
    fs::write(bundle.path().join("loader.js"), "</SCRIPT>").unwrap();
    refused(bundle.path(), "it holds markup");
}
