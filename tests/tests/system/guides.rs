//! The manual, word for word.

use crate::consortium::{false_registration, submit};
use std::{env, fs, path::Path, process::Command};
use tacit_client::{Keypair, Refusal};
use tacit_tests::*;

/// The command that follows a `page` of the manual in `folder`. A further argument names one section.
pub fn script(page: &str, folder: &Path) -> Command {
    let own = [
        program("tacit").with_file_name(""),
        fs::canonicalize("guides/node_modules/.bin").unwrap(),
    ];
    let inherited = env::var_os("PATH").unwrap();
    let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited))).unwrap();
    let mut script = Command::new("guides/follow");
    script.arg(format!("../docs/{page}.md")).arg(folder).env("PATH", path);
    script
}

fn follow(page: &str, folder: &Path) {
    assert!(script(page, folder).status().unwrap().success(), "{page}.md cannot be followed");
}

#[test]
fn a_treasurer_gets_from_a_spreadsheet_to_a_statement() {
    let folder = tempfile::tempdir().unwrap();
    let company = folder.path().join("company");
    let home = Machine::at(company.join(".tacit"));
    follow("user/treasury", folder.path());
    let statement = fs::read_to_string(company.join("statement.csv")).unwrap();
    assert!(
        statement.contains("RENT-2027-01") && statement.lines().last().unwrap().contains("5645.50")
    );
    assert_eq!(home.total("bob", "EUR"), "1250.00");
}

#[test]
fn a_finance_team_gets_through_a_month() {
    let folder = tempfile::tempdir().unwrap();
    let company = folder.path().join("company");
    let home = Machine::at(company.join(".tacit"));
    follow("user/month", folder.path());
    assert_eq!(
        ["staff", "landlord", "vault"].map(|it| home.total(it, "EUR")),
        ["420100.00", "12000.00", "72700.00"]
    );
    assert_eq!(home.by("vault", "request list")[0]["status"], "paid");
    let waiting = home.by("vault", "scheduled list");
    assert_eq!([&waiting[0]["ref"], &waiting[1]["ref"]], ["HEATING-1", "RENT"]);
    assert!(waiting.as_array().unwrap().iter().all(|it| it["status"] == "scheduled"));

    let read = |name: &str| fs::read_to_string(company.join(name)).unwrap();
    assert!(read("statement.csv").lines().last().unwrap().contains("72700.00"));
    let is_approved_salary =
        |row: &&str| ["carol (", "alice (", "bob (", "SALARY-"].iter().all(|it| row.contains(it));
    assert_eq!(read("approvals.csv").lines().filter(is_approved_salary).count(), 200);
}

#[test]
fn three_banks_get_through_a_days_clearing() {
    let folder = tempfile::tempdir().unwrap();
    let banks = folder.path().join("banks");
    let home = Machine::at(banks.join(".tacit"));
    follow("user/circles", folder.path());
    assert_eq!(
        ["alice", "bob", "carol"].map(|it| home.total(it, "EUR")),
        ["0.00", "10.00", "0.00"]
    );
    let statement = fs::read_to_string(banks.join("statement.csv")).unwrap();
    let shown = ["A-1", "A-2", "C-1", "FEE-1"].map(|it| statement.contains(it));
    assert_eq!(shown, [true, true, true, false], "{statement}");
}

/// Follows the page of an example, and returns the outputs that `wallet` has read in the folder `name`.
fn outputs_of_example(page: &str, name: &str, wallet: &str) -> serde_json::Value {
    let folder = tempfile::tempdir().unwrap();
    let home = Machine::at(folder.path().join(name).join(".tacit"));
    follow(&format!("user/examples/{page}"), folder.path());
    let run = &home.by(wallet, "program runs")[0]["id"];
    home.by(wallet, &format!("program result {}", run.as_str().unwrap()))
}

#[test]
fn a_buyer_gets_from_an_order_to_a_paid_quote() {
    let result = outputs_of_example("quote", "firms", "alice");
    assert_eq!(
        (&result["outputs"]["total"][0], &result["owed"]["status"]),
        (&487.0.into(), &"paid".into())
    );
}

#[test]
fn three_banks_get_from_their_loans_to_their_exposure() {
    assert_eq!(
        outputs_of_example("exposure", "banks", "carol")["outputs"]["average_rate"][0],
        0.052167
    );
}

#[test]
fn a_company_gets_from_its_figures_to_its_score() {
    assert_eq!(outputs_of_example("credit-score", "firms", "carol")["outputs"]["score"][0], 550.0);
}

/// With `TACIT_CEREMONY` naming a folder, the ceremony is kept there and resumes from there.
#[test]
#[ignore = "takes about an hour; `make test-guides` runs it"]
fn four_strangers_hold_a_ceremony_found_a_network_and_change_its_members() {
    in_lab(|lab| {
        let ceremony =
            env::var_os("TACIT_CEREMONY").map_or(lab.folder.join("ceremony"), Into::into);
        follow("operator/ceremony", &ceremony);
        let folder = lab.folder.join("network");
        let board = folder.join("board").display().to_string();
        lab.shell(
            None,
            &format!("mkdir -p {board}; cp -r {}/board/keys {board}", ceremony.display()),
        );
        follow("operator/founding", &folder);

        let homes = FOUNDERS.map(|name| Machine::at(folder.join(name).join(".tacit")).on(name));
        assert_eq!(homes[1].total("bob", "EUR"), "12.50");
        assert_eq!(homes[0].run("status").ok()["development"], false);

        let desk = Machine::default();
        desk.run_with(
            &[("TACIT_NODE", &Lab::url("north"))],
            &format!("network join {board}/spec.json"),
        )
        .ok();
        let forger = Keypair::from_secret_key([1; 32]).unwrap();
        homes[0].run(&format!("account sponsor {}", forger.public_key().to_account_id())).ok();
        assert_eq!(
            block_on(async { submit(&desk.client().await, &forger, false_registration()).await }),
            Err(Refusal::Invalid(
                "The proof is for a verifying key that the chain does not accept.".into()
            ))
        );

        desk.run(&format!("network install-keys {board}/keys")).ok();
        furnish(&desk, &[&homes[0], &homes[1], &homes[2]]);
        let load = Load::start(&desk);
        follow("operator/governance", &folder);
        assert!(load.paid()[0] > 0);
        load.goes_on();
        let [transfers, _] = load.finish(&desk, 0);
        let members = desk.run("member list").ok();
        let names = Vec::from_iter(members.as_array().unwrap().iter().map(|it| it["name"].clone()));
        assert_eq!(names, ["east", "north", "south", "centre"]);
        eprintln!("{transfers} transfers settled while the members changed");
    });
}
