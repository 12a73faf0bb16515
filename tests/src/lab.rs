//! Five hosts on a private network, each a network namespace with the shipped reverse proxy.

use crate::Service;
use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const HOSTS: [&str; 5] = ["north", "south", "east", "west", "centre"];
/// Names the lab's folder, inside it.
const FOLDER: &str = "TACIT_LAB";

pub struct Lab {
    pub folder: PathBuf,
    _proxies: Vec<Service>,
}

/// Runs the calling test again, in namespaces of its own. It needs no privilege there, reaches no other
/// network, and leaves no process behind.
pub fn in_lab(test: impl FnOnce(&Lab)) {
    if let Some(folder) = env::var_os(FOLDER) {
        let lab = Lab::build(folder.into());
        test(&lab);
        return fs::write(lab.folder.join("passed"), "").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new("unshare")
        .args("--map-root-user --net --mount --pid --mount-proc --kill-child".split(' '))
        .arg(env::current_exe().unwrap())
        .args([
            std::thread::current().name().unwrap(),
            "--exact",
            "--include-ignored",
            "--nocapture",
        ])
        .env(FOLDER, folder.path())
        .env("SSL_CERT_FILE", folder.path().join("tls/authority.pem"))
        .status();
    assert!(output.unwrap().success() && folder.path().join("passed").exists());
}

/// `program`, to run on `host` or else beside the test.
pub fn on_host(host: Option<&str>, program: impl AsRef<OsStr>) -> Command {
    let Some(host) = host else { return Command::new(program) };
    let mut command = Command::new("nsenter");
    command.arg(format!("--net=/run/netns/{host}")).arg(program);
    command
}

#[track_caller]
fn shell(host: Option<&str>, folder: &Path, script: &str) -> String {
    let output = on_host(host, "bash").args(["-ec", script]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn address(host: &str) -> String {
    format!("10.7.0.{}", 10 + HOSTS.iter().position(|known| *known == host).unwrap())
}

impl Lab {
    fn build(folder: PathBuf) -> Self {
        let names = HOSTS.map(|host| format!("{} {host}.example\n", address(host))).concat();
        fs::write(folder.join("hosts"), format!("127.0.0.1 localhost\n{names}")).unwrap();
        let names = HOSTS.map(|host| format!("DNS:{host}.example")).join(",");
        let key = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let script = format!(
            "mount -t tmpfs run /run; mount --bind hosts /etc/hosts
             ip link set lo up; ip link add switch type bridge
             ip address add 10.7.0.1/24 dev switch; ip link set switch up
             echo \"desk:$(openssl passwd -apr1 'p=ss')\" > rpc-users
             mkdir tls; cd tls
             {key} -subj /CN=authority -keyout authority.key -out authority.pem
             {key} -subj /CN=hosts -keyout key.pem -out certificate.pem -CA authority.pem \\
                 -CAkey authority.key -addext subjectAltName={names} -addext basicConstraints=CA:FALSE"
        );
        shell(None, &folder, &script);

        let shipped =
            include_str!("../../deploy/nginx.conf").replace("/etc/tacit", folder.to_str().unwrap());
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path /run/{it};"));
        let whole = format!(
            "daemon off; master_process off; user root; pid /run/nginx.pid; events {{ worker_connections 1024; }} http {{ access_log off; {} {shipped} }}",
            scratch.concat()
        );
        fs::write(folder.join("nginx.conf"), whole).unwrap();

        let proxies = HOSTS.map(|host| {
            let cable = format!("ip netns add {host}; ip link add {host} master switch up type veth peer name wire netns {host}");
            shell(None, &folder, &cable);
            let up = format!("ip link set lo up; ip address add {}/24 dev wire; ip link set wire up", address(host));
            shell(Some(host), &folder, &up);
            let mut nginx = on_host(Some(host), "nginx");
            nginx.args(["-e", "stderr", "-c"]).arg(folder.join("nginx.conf"));
            Service::start(&mut nginx, folder.join("nginx.log"))
        });
        Self { folder, _proxies: proxies.into() }
    }

    /// Runs a script on `host`, or else beside the test, and returns what it printed.
    #[track_caller]
    pub fn shell(&self, host: Option<&str>, script: &str) -> String {
        shell(host, &self.folder, script)
    }

    /// The URL of `host`'s node, through its proxy.
    pub fn url(host: &str) -> String {
        format!("wss://desk:p=ss@{host}.example:9443")
    }

    /// The status and the body of a page on `host`'s loopback. The status is 0 if nothing answers.
    pub fn get(&self, host: Option<&str>, port_and_path: &str) -> (u16, String) {
        let curl =
            format!("curl -s --noproxy '*' -w '%{{http_code}}' 127.0.0.1:{port_and_path} || true");
        let mut page = self.shell(host, &curl);
        (page.split_off(page.len() - 3).parse().unwrap(), page)
    }

    /// Cuts `side` off from the other hosts. The test itself still reaches them all.
    pub fn partition(&self, side: &[&str]) {
        for host in HOSTS {
            let others = HOSTS.iter().filter(|other| side.contains(other) != side.contains(&host));
            let routes = others.map(|other| format!("ip route add blackhole {};", address(other)));
            self.shell(Some(host), &routes.collect::<String>());
        }
    }

    pub fn heal(&self) {
        HOSTS.iter().for_each(|host| _ = self.shell(Some(host), "ip route flush type blackhole"));
    }
}
