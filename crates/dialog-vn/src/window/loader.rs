//! Decodes pictures ahead of need: on a thread where there are threads, else when asked for a result.

use std::sync::{
    Arc,
    mpsc::{Receiver, Sender, channel},
};

use dialog_core::{Files, GamePath};
use image::ImageError;

use super::decode::{Decoded, Fit, decode};

type Job = (GamePath, Fit);
type Done = (GamePath, Result<Decoded, ImageError>);

enum Worker {
    Thread(Receiver<Done>),
    Inline(Receiver<Job>, Arc<dyn Files>),
}

pub(super) struct Loader {
    jobs: Sender<Job>,
    worker: Worker,
}

impl Loader {
    pub(super) fn new(files: Arc<dyn Files>) -> Self {
        let (jobs, queue) = channel::<Job>();
        if cfg!(target_arch = "wasm32") {
            return Self { jobs, worker: Worker::Inline(queue, files) };
        }
        let (results, done) = channel();
        std::thread::spawn(move || queue.iter().try_for_each(|job| results.send(run(&*files, job)).ok()));
        Self { jobs, worker: Worker::Thread(done) }
    }

    /// False if the worker is gone, and no result will come.
    pub(super) fn request(&self, path: GamePath, fit: Fit) -> bool {
        self.jobs.send((path, fit)).is_ok()
    }

    /// The next result, waiting for it. Only for when a request is outstanding.
    pub(super) fn wait(&self) -> Option<Done> {
        match &self.worker {
            Worker::Thread(done) => done.recv().ok(),
            Worker::Inline(queue, files) => Some(run(&**files, queue.try_recv().ok()?)),
        }
    }

    /// A result that is ready. With no thread, making one holds up a frame, so it waits for a still screen.
    pub(super) fn poll(&self, still: bool) -> Option<Done> {
        match &self.worker {
            Worker::Thread(done) => done.try_recv().ok(),
            Worker::Inline(..) => still.then(|| self.wait())?,
        }
    }

    /// Whether work gets done only in [`poll`](Self::poll).
    pub(super) fn needs_frames(&self) -> bool {
        matches!(self.worker, Worker::Inline(..))
    }
}

fn run(files: &dyn Files, (path, fit): Job) -> Done {
    let decoded = decode(files, &path, fit);
    (path, decoded)
}
