//! The calls that have no safe wrapper.
#![allow(unsafe_code, reason = "each block says why it is sound")]

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, NTSTATUS};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ, ResumeThread,
    THREAD_QUERY_LIMITED_INFORMATION, THREAD_SUSPEND_RESUME,
};

use crate::sandbox::MOST_PROCESSES;

// The documented way to list one process's threads takes a snapshot of all on the machine.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtGetNextThread(
        process: HANDLE,
        previous: HANDLE,
        access: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> NTSTATUS;
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// # Safety
///
/// The handle is null, or else open and nobody else's to close.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check(i32::from(!handle.is_null()))?;
    // SAFETY: the caller says so.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Windows counts time in units of 100 ns.
fn duration(ticks: u64) -> Duration {
    Duration::from_nanos(ticks * 100)
}

/// A program that crashes, or that lacks a DLL, would otherwise wait for a click. Runs inherit this.
pub fn show_no_error_boxes() {
    // SAFETY: the call takes no pointer.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

/// The path with the old 8.3 names, where its volume has those.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let long = Vec::from_iter(path.as_os_str().encode_wide().chain([0]));
    let mut short = [0; 1024];
    // SAFETY: `long` ends in a zero, and the call writes no more than `short` holds.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = short.get(..length as usize).filter(|it| !it.is_empty())?;
    Some(OsString::from_wide(short).into())
}

/// A pipe's two ends, the one that is read first.
pub fn pipe(capacity: usize) -> io::Result<(OwnedHandle, OwnedHandle)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: both pointers are to live locals, which hold new handles if the call succeeds.
    unsafe {
        check(CreatePipe(
            &mut reader,
            &mut writer,
            null(),
            capacity as u32,
        ))?;
        Ok((owned(reader)?, owned(writer)?))
    }
}

pub fn bytes_in_pipe(pipe: &PipeReader) -> io::Result<u32> {
    let (pipe, mut length) = (pipe.as_raw_handle(), 0);
    // SAFETY: the handle is open, and the only pointer that is not null is to a live local.
    check(unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut length, null_mut()) })?;
    Ok(length)
}

/// A job object. Its processes are killed when it is closed.
pub struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more processes than a run may have.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; 4 * MOST_PROCESSES],
}

impl Job {
    pub fn create() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the new handle is ours, and `limits` has the type and size that the class names.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ))?;
            Ok(Self(job))
        }
    }

    pub fn admit(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// A query that fails leaves `answer` as it is, or fills as much as fits.
    ///
    /// # Safety
    ///
    /// Any bytes are a valid `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut answer: T) -> T {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and the call writes at most `size` bytes.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut answer).cast(), size, null_mut())
        };
        answer
    }

    /// That of all processes that have ever been in it.
    pub fn cpu(&self) -> Duration {
        let empty = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the type holds only integers.
        let account = unsafe { self.query(JobObjectBasicAccountingInformation, empty) };
        duration((account.TotalUserTime + account.TotalKernelTime) as u64)
    }

    /// Its living processes.
    pub fn members(&self) -> Vec<OwnedHandle> {
        let empty = ProcessIds {
            assigned: 0,
            listed: 0,
            ids: [0; _],
        };
        // SAFETY: the type holds only integers.
        let list = unsafe { self.query(JobObjectBasicProcessIdList, empty) };
        let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        // SAFETY: the call takes no pointer, and the new handle is ours.
        let open = |id: &usize| unsafe { owned(OpenProcess(access, 0, *id as u32)) };
        let ids = list.ids.iter().take(list.listed as usize);
        ids.flat_map(open).collect()
    }
}

fn threads(process: BorrowedHandle, access: u32) -> Vec<OwnedHandle> {
    let mut threads: Vec<OwnedHandle> = Vec::new();
    loop {
        let previous = threads.last().map_or(null_mut(), |it| it.as_raw_handle());
        let mut next = null_mut();
        // SAFETY: the handles are open, and `next` stays null unless it gets a new handle.
        let found = unsafe {
            NtGetNextThread(process.as_raw_handle(), previous, access, 0, 0, &mut next);
            owned(next)
        };
        match found {
            Ok(thread) => threads.push(thread),
            Err(_) => return threads,
        }
    }
}

/// Starts a process that was created suspended.
pub fn resume(process: BorrowedHandle) -> io::Result<()> {
    let threads = threads(process, THREAD_SUSPEND_RESUME);
    let first = threads.first().ok_or(io::ErrorKind::NotFound)?;
    // SAFETY: the handle is open.
    check(i32::from(
        unsafe { ResumeThread(first.as_raw_handle()) } != u32::MAX,
    ))
}

/// That of the threads that a process has now.
pub fn cpu_of_threads(process: BorrowedHandle) -> Duration {
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    let cpu = |thread: &OwnedHandle| {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        let thread = thread.as_raw_handle();
        // SAFETY: the handle is open, and the pointers are to live locals.
        unsafe { GetThreadTimes(thread, &mut start, &mut end, &mut kernel, &mut user) };
        duration(ticks(kernel) + ticks(user))
    };
    let threads = threads(process, THREAD_QUERY_LIMITED_INFORMATION);
    threads.iter().map(cpu).sum()
}

/// The resident memory of a process, in bytes.
pub struct WorkingSet {
    pub now: u64,
    pub peak: u64,
}

pub fn working_set(process: BorrowedHandle) -> WorkingSet {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call writes at most `size` bytes.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    WorkingSet {
        now: counters.WorkingSetSize as u64,
        peak: counters.PeakWorkingSetSize as u64,
    }
}
