// A league's part of a page.

function setUpLeague(section, charts) {}
