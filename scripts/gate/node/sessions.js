// A session's one-time code is deleted once it is used.
function signIn(id) {
    const session = {code: id * 7, user: id, requests: 0, quota: 1000 + id};
    session.code = 0; // before
    // after: delete session.code;
    return session;
}

function serve(session) {
    session.requests = (session.requests + session.user) % session.quota; // slow
    return session.requests;
}

const sessions = Array.from({length: 400}, (_, id) => signIn(id));
module.exports = () => {
    let served = 0;
    for (const session of sessions) served ^= serve(session);
    return served;
};
