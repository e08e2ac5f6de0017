-- For wrk. The file named by BENCH_REQUESTS holds the method, the body's file or an empty line, then one path a line.
local paths, sent = {}, 0

function init()
  local lines = io.lines(os.getenv("BENCH_REQUESTS"))
  wrk.method = lines()
  local bodyFile = lines()
  if bodyFile ~= "" then wrk.body = io.open(bodyFile, "rb"):read("*a") end
  for path in lines do paths[#paths + 1] = path end
end

function request()
  sent = sent % #paths + 1
  return wrk.format(nil, paths[sent])
end
