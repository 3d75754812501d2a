//! Work off the window's thread.

use std::sync::Arc;

use shadowlab::gl::SpareContext;
use shadowlab::jobs::{Job, Wake, Worker};

use crate::eventually;

#[test]
fn a_panic_becomes_a_message_and_the_worker_goes_on() {
    let wake: Wake = Arc::new(|| ());
    let worker = Worker::start(SpareContext::without_display().unwrap(), &wake).unwrap();
    let jobs = [
        Job::spawn(&wake, |_| panic!("on a thread")),
        worker.run(|bench, _| panic!("after {} passes", bench.renderer.passes_drawn())),
        worker.run(|_, _| Ok(7)),
    ];
    let [alone, crashed, next] = jobs.map(Some).map(|mut job| eventually("a result", || Job::outcome(&mut job)));
    assert!(alone.unwrap_err().contains("on a thread") && crashed.unwrap_err().contains("after 0 passes"));
    assert_eq!(next, Ok(7));
}
