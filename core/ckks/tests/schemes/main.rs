mod bundles;
mod compute;
mod ledger;
mod multiparty;
