//! Forming circles and leaving them.

use super::{party::*, *};

fn with_members(test: impl FnOnce(&[Party; 4])) {
    with_parties(|_, _, _| test(&[11, 12, 13, 14].map(Party::registered)));
}

#[test]
fn a_circle_is_active_once_all_its_members_have_agreed() {
    with_members(|[a, b, c, stranger]| {
        let terms = CircleTerms { members: accounts([a, b, c]), ..circle_terms("ring", EUR, &[]) };
        let (join, is_active) =
            (|| Call::join_circle { circle: 0 }, || Circles::<Test>::get(0).unwrap().is_active());
        assert_ok!(a.send(Call::create_circle { terms: terms.clone() }));
        assert_noop!(b.send(Call::create_circle { terms }), LedgerError::CircleExists);
        assert_noop!(stranger.send(join()), LedgerError::NotMember);
        assert_ok!(b.send(join()));
        assert_noop!(b.send(join()), LedgerError::NotMember);
        let open = Call::open_cycle { circle: 0, participants: accounts([a, b]), blocks: 9 };
        assert_noop!(a.send(open), LedgerError::CircleInactive);
        assert!(!is_active());
        assert_ok!(c.send(join()));
        assert!(is_active());
    });
}

#[test]
fn unsound_terms_are_refused() {
    with_members(|members @ [a, b, c, _]| {
        let sound = circle_terms("ring", EUR, members);
        let with = |members| CircleTerms { members, ..sound.clone() };
        let create = |terms| a.send(Call::create_circle { terms });
        for terms in [
            circle_terms("Ring", EUR, members),
            circle_terms("", EUR, members),
            with(accounts([a])),
            with(accounts([b, c])),
            with(accounts([a, b, a])),
            CircleTerms { line_bytes: MIN_LINE_BYTES - 1, ..sound.clone() },
            CircleTerms { line_bytes: MAX_ROW_LINE_BYTES / 3 + 1, ..sound.clone() },
        ] {
            assert_noop!(create(terms), LedgerError::BadCircleTerms);
        }
        assert_noop!(create(circle_terms("ring", 9, members)), LedgerError::UnknownAsset);
        assert_noop!(create(with(accounts([a, &Party::new(9)]))), LedgerError::PayeeNotRegistered);
    });
}

#[test]
fn invitations_take_none_of_the_room_that_an_account_has_for_circles() {
    with_members(|members @ [a, b, ..]| {
        let create = |by: &Party, number| {
            by.send(Call::create_circle {
                terms: circle_terms(&format!("c{number}"), EUR, members),
            })
        };
        (0..MAX_CIRCLES).for_each(|number| create(a, number).unwrap());
        assert_noop!(create(a, 100), LedgerError::TooManyCircles);
        assert_ok!(create(b, 100));
        let join = || a.send(Call::join_circle { circle: MAX_CIRCLES });
        assert_noop!(join(), LedgerError::TooManyCircles);
        assert_ok!(a.send(Call::leave_circle { circle: 0 }));
        assert_ok!(join());
    });
}

#[test]
fn the_others_go_on_without_a_member_who_leaves_and_the_last_leave_nothing_behind() {
    with_members(|members @ [a, b, c, d]| {
        let circle = form_circle("ring", EUR, members);
        let leave = |it: &Party| it.send(Call::leave_circle { circle });
        assert_ok!(leave(a));
        assert_noop!(a.send(Call::join_circle { circle }), LedgerError::NotMember);
        let rest = Circles::<Test>::get(circle).unwrap();
        assert!(rest.is_active() && rest.terms.members == accounts([b, c, d]));
        assert_ok!(leave(b).and(leave(c)));
        assert_noop!(leave(d), LedgerError::UnknownCircle);

        // Its name is free again, under another number. It ends if one who is invited declines.
        assert_ok!(a.send(Call::create_circle { terms: circle_terms("ring", EUR, members) }));
        assert_noop!(b.send(Call::join_circle { circle }), LedgerError::UnknownCircle);
        assert_ok!(b.send(Call::join_circle { circle: circle + 1 }));
        assert_ok!(c.send(Call::leave_circle { circle: circle + 1 }));
        assert_eq!(Memberships::<Test>::iter().count() + Invitations::<Test>::iter().count(), 0);
    });
}
