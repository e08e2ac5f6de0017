// Preloaded into a server, this records what a disk would hold after a power cut: a file's bytes as of its last flush,
// and a folder's entries as of the folder's last flush. power-cut.js then throws everything else away.
//
//   POWER_CUT_DISK    the folder to watch
//   POWER_CUT_RECORD  where the record goes, on the same file system
//   POWER_CUT_IGNORE  flushes of paths that hold this text are dropped, as if the code had none
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static pthread_mutex_t recording = PTHREAD_MUTEX_INITIALIZER;

// A hard link keeps a deleted file's inode, so that its number is not used again and its entry can come back.
static int pin(int folder, const char *name, ino_t inode) {
  char pinned[PATH_MAX];
  snprintf(pinned, sizeof pinned, "%s/inodes/%lu", getenv("POWER_CUT_RECORD"), (unsigned long)inode);
  return access(pinned, F_OK) == 0 || linkat(folder, name, AT_FDCWD, pinned, AT_SYMLINK_FOLLOW) == 0;
}

// A kill in the middle leaves a part of the new bytes, as a cut in the middle of a flush does.
static void record_file(int fd, const char *self, ino_t inode) {
  static char buffer[1 << 18];
  char path[PATH_MAX];
  if (!pin(AT_FDCWD, self, inode)) return;
  // Closing another descriptor of a database would drop SQLite's locks on it.
  int from = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY ? open(self, O_RDONLY) : fd;
  snprintf(path, sizeof path, "%s/bytes/%lu", getenv("POWER_CUT_RECORD"), (unsigned long)inode);
  int to = open(path, O_WRONLY | O_CREAT, 0600);
  off_t size = 0;
  for (ssize_t length; (length = pread(from, buffer, sizeof buffer, size)) > 0; size += length) {
    if (REAL(pwrite)(to, buffer, length, size) != length) abort();
  }
  if (ftruncate(to, size) != 0) abort();
  close(to);
  if (from != fd) close(from);
}

// A line for each entry: its inode, or 0 for a folder, and its name.
static void record_folder(const char *folder) {
  char path[PATH_MAX], draft[PATH_MAX];
  const char *record = getenv("POWER_CUT_RECORD");
  int start = snprintf(path, sizeof path, "%s/folders/", record);
  snprintf(path + start, sizeof path - start, "%%%s", folder + strlen(getenv("POWER_CUT_DISK")));
  for (char *at = path + start; *at; at++) *at = *at == '/' ? '%' : *at;
  snprintf(draft, sizeof draft, "%s/draft-%d", record, getpid());
  DIR *entries = opendir(folder);
  FILE *listing = fopen(draft, "w");
  for (struct dirent *entry; (entry = readdir(entries));) {
    struct stat found;
    if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
    if (fstatat(dirfd(entries), entry->d_name, &found, 0) != 0) continue;
    if (S_ISDIR(found.st_mode)) fprintf(listing, "0 %s\n", entry->d_name);
    else if (pin(dirfd(entries), entry->d_name, found.st_ino))
      fprintf(listing, "%lu %s\n", (unsigned long)found.st_ino, entry->d_name);
  }
  closedir(entries);
  if (fclose(listing) != 0 || rename(draft, path) != 0) abort();
}

static int flush(int fd) {
  char self[64], path[PATH_MAX] = "";
  struct stat found;
  const char *disk = getenv("POWER_CUT_DISK");
  const char *ignored = getenv("POWER_CUT_IGNORE");
  snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
  if (readlink(self, path, sizeof path - 1) < 0 || fstat(fd, &found) != 0) return -1;
  if (!disk || strncmp(path, disk, strlen(disk)) != 0 || (ignored && *ignored && strstr(path, ignored))) return 0;
  pthread_mutex_lock(&recording);
  if (S_ISDIR(found.st_mode)) record_folder(path);
  else record_file(fd, self, found.st_ino);
  pthread_mutex_unlock(&recording);
  return 0;
}

int fsync(int fd) { return flush(fd); }
int fdatasync(int fd) { return flush(fd); }

// A file that was opened with O_DSYNC is flushed by each write.
static ssize_t written(int fd, ssize_t length) {
  if (length > 0 && (fcntl(fd, F_GETFL) & O_DSYNC)) flush(fd);
  return length;
}

ssize_t write(int fd, const void *bytes, size_t length) {
  static __typeof__(write) *real;
  if (!real) real = REAL(write);
  return written(fd, real(fd, bytes, length));
}

ssize_t writev(int fd, const struct iovec *parts, int count) {
  static __typeof__(writev) *real;
  if (!real) real = REAL(writev);
  return written(fd, real(fd, parts, count));
}
