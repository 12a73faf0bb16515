//! What the node leaves out of its log, so that an idle node is quiet.

/// These log each block, or the node's status every five seconds.
const CHATTY: [&str; 3] = ["substrate", "aura", "sc_basic_authorship"];
/// It would announce the SDK's own RPC endpoint, which admits nobody, in the words that tools look for.
const UNUSED_SERVER: &str = "sc_rpc_server=warn";

/// The filters of `--log`, after those that quiet the targets on which it and `RUST_LOG` are silent.
pub fn filters(given: &[String]) -> Vec<String> {
    let inherited = std::env::var("RUST_LOG").unwrap_or_default();
    let chosen = Vec::from_iter(given.iter().chain([&inherited]).flat_map(|it| it.split(',')));
    let is_chosen = |target: &str| {
        chosen.iter().any(|filter| match filter.split_once('=') {
            Some((named, _)) => named == target,
            // A level alone is for every target.
            None => *filter == target || (!filter.is_empty() && is_level(filter)),
        })
    };
    let quiet = CHATTY.into_iter().filter(|target| !is_chosen(target));
    let quiet = quiet.map(|target| format!("{target}=warn"));
    quiet.chain([UNUSED_SERVER.to_owned()]).chain(given.iter().cloned()).collect()
}

fn is_level(filter: &str) -> bool {
    filter.parse::<tracing::level_filters::LevelFilter>().is_ok()
}
