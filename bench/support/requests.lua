-- For wrk. The file named by BENCH_REQUESTS holds the method, the body's file or an empty line, then one path a line.
local paths, formatted, sent = {}, {}, 0

function init()
  local lines = io.lines(os.getenv("BENCH_REQUESTS"))
  wrk.method = lines()
  local bodyFile = lines()
  if bodyFile ~= "" then wrk.body = io.open(bodyFile, "rb"):read("*a") end
  for path in lines do
    paths[#paths + 1] = path
    -- Made ahead, so that the client does not hold back the fastest server.
    if not wrk.body then formatted[#paths] = wrk.format(nil, path) end
  end
end

function request()
  sent = sent % #paths + 1
  return formatted[sent] or wrk.format(nil, paths[sent])
end
