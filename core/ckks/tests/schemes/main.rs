mod bundles;
mod compute;
mod ledger;
