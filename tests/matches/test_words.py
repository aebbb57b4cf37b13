from strata_assets.matches.words import words


def test_a_clipped_conjunction_is_no_word_but_a_letter_that_names_something_is():
    assert words("Beamte u. Beamtinnen") == words("Beamte und Beamtinnen")
    assert words("Tarif U") != words("Tarif")
