mod compute;
mod ledger;
