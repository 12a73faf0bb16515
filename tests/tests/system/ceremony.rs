//! A whole ceremony with `snarkjs`, on the smallest circuit.

use std::{fs, process::Command};
use tacit_tests::*;

fn snarkjs(machine: &Machine, arguments: &str) {
    let program = fs::canonicalize("guides/node_modules/.bin/snarkjs").unwrap();
    let output =
        Command::new(program).args(arguments.split(' ')).current_dir(machine.path()).output();
    assert!(output.as_ref().unwrap().status.success(), "{arguments}: {output:?}");
}

/// A machine with a new key in `keys/disclose.key`.
pub fn new_disclose_key() -> Machine {
    let machine = Machine::default();
    snarkjs(&machine, "powersoftau new bn128 9 0.ptau");
    snarkjs(&machine, "powersoftau contribute 0.ptau 1.ptau -e=one");
    machine.run("ceremony prepare 1.ptau 2.ptau").ok();
    machine.run("ceremony export .").ok();
    snarkjs(&machine, "groth16 setup disclose.r1cs 2.ptau 0.zkey");
    snarkjs(&machine, "zkey contribute 0.zkey disclose.zkey -e=two");
    machine.run("ceremony import . --output keys").ok();
    machine
}

#[test]
fn a_key_comes_through_snarkjs_only_with_both_phases_and_for_its_own_circuit() {
    let machine = Machine::default();
    let (snarkjs, path) =
        (|it: &str| snarkjs(&machine, it), |name: &str| machine.path().join(name));
    for bits in [5, 9] {
        snarkjs(&format!("powersoftau new bn128 {bits} 0.ptau"));
        machine
            .run("ceremony prepare 0.ptau ours.ptau")
            .fails(2, "nobody has contributed to its phase one");
        snarkjs(&format!("powersoftau contribute 0.ptau {bits}.ptau -e=one"));
    }
    snarkjs("powersoftau prepare phase2 5.ptau theirs.ptau");
    machine.run("ceremony prepare 5.ptau ours.ptau").ok();
    assert!(fs::read(path("ours.ptau")).unwrap() == fs::read(path("theirs.ptau")).unwrap());

    machine.run("ceremony prepare 9.ptau ours.ptau").ok();
    machine.run("ceremony export .").ok();
    machine.run("ceremony import . --output keys").fails(2, "no file such as transfer.zkey");
    snarkjs("groth16 setup disclose.r1cs ours.ptau disclose.zkey");
    machine
        .run("ceremony import . --output keys")
        .fails(2, "nobody has contributed to its phase two");
    snarkjs("zkey contribute disclose.zkey 1.zkey -e=two");
    snarkjs("zkey contribute 1.zkey disclose.zkey -e=three");
    let imported = machine.run("ceremony import . --output keys").ok();
    assert_eq!(imported[0]["contributions"], 2);
    assert_eq!(machine.run("network install-keys keys").ok()[0]["hash"], imported[0]["hash"]);

    let key = fs::read(path("disclose.zkey")).unwrap();
    let mut bent = key.clone();
    bent[key.len() - 4096] ^= 1;
    for (bytes, cause) in [
        (&key[..], "this version's withdraw circuit"),
        (&key[..key.len() / 2], "cut short"),
        (&bent, "not in its group"),
        (b"r1cs", "not a .zkey file"),
    ] {
        fs::write(path("withdraw.zkey"), bytes).unwrap();
        machine.run("ceremony import . --output keys").fails(2, cause);
    }
}
