//! What one organisation could do alone.

use crate::Proposal;
use tacit_protocol::{Member, Seat, supermajority};
use tacit_wallet::Address;

/// A sentence for each way in which single members could halt or control the network.
pub fn risks<A>(members: &[Member<A>]) -> Vec<String> {
    let mut risks = Vec::new();
    let mut weigh = |share: fn(&Member<A>) -> usize, quorum: fn(u32) -> u32, control, halt| {
        let all = members.iter().map(share).sum::<usize>() as u32;
        let worst = |own: u32| match quorum(all) {
            quorum if own >= quorum => Some(control),
            quorum => (all - own < quorum).then_some(halt),
        };
        for deed in [control, halt] {
            let able = members.iter().filter(|member| worst(share(member) as u32) == Some(deed));
            match &Vec::from_iter(able.map(|member| member.name.escape_ascii().to_string()))[..] {
                [] => {}
                [one] => risks.push(format!("{one} alone could {deed}")),
                several => risks.push(format!("any one of {} could {deed}", several.join(", "))),
            }
        }
    };
    weigh(|_| 1, supermajority, "pass any motion", "block every motion");
    weigh(|it| it.validators.len(), supermajority, "decide what is final", "halt finality");
    weigh(
        |it| it.executors.len(),
        |all| all / 2 + 1,
        "choose programs' results",
        "halt settlement",
    );
    risks
}

/// The [`risks`] that `proposal` would add to those of `roster`.
pub fn risks_after(proposal: &Proposal, roster: Vec<Seat<Address>>) -> Vec<String> {
    let mut members = Vec::from_iter(roster.into_iter().map(|seat| seat.member));
    let before = risks(&members);
    match proposal {
        Proposal::Admit { member } => members.push(member.clone()),
        Proposal::Remove { name } => members.retain(|member| member.name != *name),
        Proposal::Amend { name, amendment } => {
            members
                .iter_mut()
                .filter(|it| it.name == *name)
                .for_each(|it| it.amend(amendment.clone()));
        }
        _ => {}
    }
    risks(&members).into_iter().filter(|risk| !before.contains(risk)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Profile, member_name, profile::tests::profile};
    use tacit_protocol::{BoundedVec, Quota};

    #[test]
    fn the_warnings_follow_each_members_share() {
        let model = Profile::to_member(&profile("a"), Quota { accounts: 0, calls: 0 }).unwrap();
        let risks_of = |shares: &[(usize, usize)]| {
            let member = |(&(validators, executors), name)| Member {
                name: member_name(name).unwrap(),
                validators: BoundedVec::truncate_from(model.validators.repeat(validators)),
                executors: BoundedVec::truncate_from(vec![model.executors[0].clone(); executors]),
                ..model.clone()
            };
            risks(&Vec::from_iter(shares.iter().zip(["a", "b", "c", "d"]).map(member)))
        };
        assert!(risks_of(&[(1, 1), (1, 1), (1, 1), (1, 0)]).is_empty());
        assert_eq!(
            risks_of(&[(2, 1), (1, 1), (1, 0), (1, 0)]),
            ["a alone could halt finality", "any one of a, b could halt settlement"]
        );
        assert_eq!(
            risks_of(&[(3, 1), (1, 0), (0, 0)]),
            [
                "any one of a, b, c could block every motion",
                "a alone could decide what is final",
                "a alone could choose programs' results"
            ]
        );
        assert_eq!(risks_of(&[(1, 1)])[0], "a alone could pass any motion");

        let seat = |name| Seat {
            id: 0,
            member: Member { name: member_name(name).unwrap(), ..model.clone() },
        };
        let roster = Vec::from(["a", "b", "c", "d"].map(seat));
        let removal = Proposal::Remove { name: member_name("d").unwrap() };
        assert_eq!(risks_after(&removal, roster)[1], "any one of a, b, c could halt finality");
    }
}
